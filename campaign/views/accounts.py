from typing import Any

from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator

from campaign.forms.accounts import ChangePasswordForm, ResetForm, SignInForm
from campaign.models import User
from campaign.presenters.links import shared_link
from campaign.services import live
from campaign.services.accounts import reset_path
from campaign.services.sign_in import check_password
from campaign.web.access import host_view

HOME = reverse_lazy("campaign:home")


class SignIn(auth.LoginView):
    form_class = SignInForm
    extra_context = {"title": "Sign in", "submit": "Sign in"}
    redirect_authenticated_user = True

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(is_set_up=User.objects.exists(), **kwargs)


@method_decorator(login_not_required, name="dispatch")
class SignOut(auth.LogoutView):
    """Works in a tab whose sign-in has ended. One whose form is out of date is asked again."""

    http_method_names = ["get", "post"]

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect("login")
        context = {"title": "Sign out", "submit": "Sign out", "back": HOME}
        return render(request, "registration/logout.html", context)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        user = request.user
        response = super().post(request, *args, **kwargs)
        if isinstance(user, User):
            live.sign_out(user)
        return response


class ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "registration/password_change.html"
    title = "Change password"
    extra_context = {"back": HOME}
    success_url = HOME
    success_message = "Your password is changed, and your other devices are signed out."


class ResetPassword(auth.PasswordResetConfirmView):
    form_class = ResetForm
    template_name = "registration/password_reset.html"
    title = "Choose a new password"
    post_reset_login = True
    success_url = HOME

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not self.validlink and self._has_just_been_used():
            return redirect(HOME)
        return super().render_to_response(context, **kwargs)

    def _has_just_been_used(self) -> bool:
        """The second half of a double click finds the link spent, and should end as the first."""
        request, account = self.request, self.user
        if not account or self.kwargs["token"] != self.reset_url_token:
            return False
        password = request.POST.get("new_password1")
        if password and (user := check_password(request, account.get_username(), password)):
            login(request, user)
        return request.user == account


@host_view
def host(request: HttpRequest, user: User) -> HttpResponse:
    accounts = User.objects.order_by("folded_name")
    return render(request, "campaign/host.html", {"accounts": accounts})


@host_view
def reset_link(request: HttpRequest, user: User, user_id: int) -> HttpResponse:
    """Stores nothing: the link is a signature."""
    account = get_object_or_404(User, id=user_id)
    context = {"account": account, **shared_link(request, reset_path(account))}
    return render(request, "campaign/reset_link.html", context)
